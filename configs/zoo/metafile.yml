Collections:
  - Name: Model zoo
    README: configs/zoo/README.md
Models:
  - Name: hand-object
    In Collection: Model zoo
    Config: configs/zoo/hand-object.py
    Weights: mmhandobj/weights/hand-object.safetensors
  - Name: hand-object-fast
    In Collection: Model zoo
    Config: configs/zoo/hand-object-fast.py
    Weights: mmhandobj/weights/hand-object-fast.safetensors
  - Name: hands-accurate
    In Collection: Model zoo
    Config: configs/zoo/hands-accurate.py
    Weights: mmhandobj/weights/hands-accurate.safetensors
  - Name: hands-fast
    In Collection: Model zoo
    Config: configs/zoo/hands-fast.py
    Weights: mmhandobj/weights/hands-fast.safetensors
