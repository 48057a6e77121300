Collections:
  - Name: Adaptation beyond UMA
    README: configs/beyond/README.md
Models:
  - Name: adapt_dinov2-s_utg-to-yhg
    In Collection: Adaptation beyond UMA
    Config: configs/beyond/adapt_dinov2-s_utg-to-yhg.py
  - Name: adapt_dinov2-s_wild-to-yhg
    In Collection: Adaptation beyond UMA
    Config: configs/beyond/adapt_dinov2-s_wild-to-yhg.py
  - Name: source_dinov2-s_utg
    In Collection: Adaptation beyond UMA
    Config: configs/beyond/source_dinov2-s_utg.py
