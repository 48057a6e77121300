Collections:
  - Name: UMA baselines
    Paper:
      Title: Generalizing Hand Segmentation in Egocentric Videos with Uncertainty-Guided Model Adaptation
    README: configs/baselines/README.md
Models:
  - Name: bdl_r18_utg-to-yhg
    In Collection: UMA baselines
    Config: configs/baselines/bdl_r18_utg-to-yhg.py
  - Name: cbst-sp_r18_utg-to-yhg
    In Collection: UMA baselines
    Config: configs/baselines/cbst-sp_r18_utg-to-yhg.py
  - Name: cbst_r18_utg-to-yhg
    In Collection: UMA baselines
    Config: configs/baselines/cbst_r18_utg-to-yhg.py
