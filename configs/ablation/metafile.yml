Collections:
  - Name: UMA ablations
    Paper:
      Title: Generalizing Hand Segmentation in Egocentric Videos with Uncertainty-Guided Model Adaptation
    README: configs/ablation/README.md
Models:
  - Name: bayesian-backbone_r18_utg
    In Collection: UMA ablations
    Config: configs/ablation/bayesian-backbone_r18_utg.py
  - Name: bayesian-uma_r18_utg-to-yhg
    In Collection: UMA ablations
    Config: configs/ablation/bayesian-uma_r18_utg-to-yhg.py
  - Name: bayesian_r18_utg
    In Collection: UMA ablations
    Config: configs/ablation/bayesian_r18_utg.py
  - Name: cnn-uma_r18_utg-to-yhg
    In Collection: UMA ablations
    Config: configs/ablation/cnn-uma_r18_utg-to-yhg.py
  - Name: cnn_r18_utg
    In Collection: UMA ablations
    Config: configs/ablation/cnn_r18_utg.py
