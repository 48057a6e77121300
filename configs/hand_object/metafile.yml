Collections:
  - Name: Hand-object detectors
    Paper:
      Title: Background Mixup Data Augmentation for Hand and Object-in-Contact Detection
    README: configs/hand_object/README.md
Models:
  - Name: hand-object_r18_coco-hands
    In Collection: Hand-object detectors
    Config: configs/hand_object/hand-object_r18_coco-hands.py
  - Name: hand-object_r18_visor
    In Collection: Hand-object detectors
    Config: configs/hand_object/hand-object_r18_visor.py
  - Name: hand-object_r50_fpn_lab
    In Collection: Hand-object detectors
    Config: configs/hand_object/hand-object_r50_fpn_lab.py
  - Name: shan_r101_c4_100doh
    In Collection: Hand-object detectors
    Config: configs/hand_object/shan_r101_c4_100doh.py
  - Name: shan_r101_c4_lab
    In Collection: Hand-object detectors
    Config: configs/hand_object/shan_r101_c4_lab.py
  - Name: shan_r101_c4_meccano
    In Collection: Hand-object detectors
    Config: configs/hand_object/shan_r101_c4_meccano.py
