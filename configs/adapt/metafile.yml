Collections:
  - Name: The default adaptation
    README: configs/adapt/README.md
Models:
  - Name: default
    In Collection: The default adaptation
    Config: configs/adapt/default.py
  - Name: detector
    In Collection: The default adaptation
    Config: configs/adapt/detector.py
