Collections:
  - Name: Fine-tuning
    README: configs/finetune/README.md
Models:
  - Name: hand-object
    In Collection: Fine-tuning
    Config: configs/finetune/hand-object.py
  - Name: hand-object-fast
    In Collection: Fine-tuning
    Config: configs/finetune/hand-object-fast.py
  - Name: hands-fast
    In Collection: Fine-tuning
    Config: configs/finetune/hands-fast.py
