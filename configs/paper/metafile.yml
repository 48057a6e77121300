Collections:
  - Name: The UMA paper's recipe
    Paper:
      Title: Generalizing Hand Segmentation in Egocentric Videos with Uncertainty-Guided Model Adaptation
    README: configs/paper/README.md
Models:
  - Name: uma_refinenet_r101_egtea-to-edsh-kitchen
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-edsh-kitchen.py
  - Name: uma_refinenet_r101_egtea-to-edsh2
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-edsh2.py
  - Name: uma_refinenet_r101_egtea-to-egohands
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-egohands.py
  - Name: uma_refinenet_r101_egtea-to-egohos
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-egohos.py
  - Name: uma_refinenet_r101_egtea-to-gtea
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-gtea.py
  - Name: uma_refinenet_r101_egtea-to-utg
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-utg.py
  - Name: uma_refinenet_r101_egtea-to-visor
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-visor.py
  - Name: uma_refinenet_r101_egtea-to-yhg
    In Collection: The UMA paper's recipe
    Config: configs/paper/uma_refinenet_r101_egtea-to-yhg.py
