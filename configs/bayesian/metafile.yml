Collections:
  - Name: Bayesian hand segmentors
    Paper:
      Title: Generalizing Hand Segmentation in Egocentric Videos with Uncertainty-Guided Model Adaptation
    README: configs/bayesian/README.md
Models:
  - Name: fpn_r18_6e_utg
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/fpn_r18_6e_utg.py
  - Name: light_dinov2-s_6e_utg
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/light_dinov2-s_6e_utg.py
  - Name: light_dinov2-s_6e_yhg
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/light_dinov2-s_6e_yhg.py
  - Name: light_dinov2-s_wild
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/light_dinov2-s_wild.py
  - Name: light_r18_6e_utg
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/light_r18_6e_utg.py
  - Name: light_r18_6e_yhg
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/light_r18_6e_yhg.py
  - Name: refinenet_r101_20e_egtea
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/refinenet_r101_20e_egtea.py
  - Name: refinenet_r101_20e_utg
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/refinenet_r101_20e_utg.py
  - Name: refinenet_r101_released_20e_egtea
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/refinenet_r101_released_20e_egtea.py
  - Name: refinenet_r101_released_20e_utg
    In Collection: Bayesian hand segmentors
    Config: configs/bayesian/refinenet_r101_released_20e_utg.py
