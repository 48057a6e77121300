Collections:
  - Name: UMA
    Paper:
      Title: Generalizing Hand Segmentation in Egocentric Videos with Uncertainty-Guided Model Adaptation
    README: configs/uma/README.md
Models:
  - Name: uma_light_dinov2-s_utg-to-yhg
    In Collection: UMA
    Config: configs/uma/uma_light_dinov2-s_utg-to-yhg.py
  - Name: uma_light_dinov2-s_wild-to-yhg
    In Collection: UMA
    Config: configs/uma/uma_light_dinov2-s_wild-to-yhg.py
  - Name: uma_light_dinov2-s_yhg-to-utg
    In Collection: UMA
    Config: configs/uma/uma_light_dinov2-s_yhg-to-utg.py
  - Name: uma_light_r18_utg-to-yhg
    In Collection: UMA
    Config: configs/uma/uma_light_r18_utg-to-yhg.py
  - Name: uma_light_r18_yhg-to-utg
    In Collection: UMA
    Config: configs/uma/uma_light_r18_yhg-to-utg.py
  - Name: uma_refinenet_r101_released_utg-to-yhg
    In Collection: UMA
    Config: configs/uma/uma_refinenet_r101_released_utg-to-yhg.py
  - Name: uma_refinenet_r101_utg-to-yhg
    In Collection: UMA
    Config: configs/uma/uma_refinenet_r101_utg-to-yhg.py
