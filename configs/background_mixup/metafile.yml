Collections:
  - Name: Background Mixup
    Paper:
      Title: Background Mixup Data Augmentation for Hand and Object-in-Contact Detection
    README: configs/background_mixup/README.md
Models:
  - Name: faster-rcnn_r50_fpn_1x_bgmix_surgery
    In Collection: Background Mixup
    Config: configs/background_mixup/faster-rcnn_r50_fpn_1x_bgmix_surgery.py
  - Name: hand-object_r18_bgmix_visor
    In Collection: Background Mixup
    Config: configs/background_mixup/hand-object_r18_bgmix_visor.py
  - Name: hand-object_r18_mixup-k_visor
    In Collection: Background Mixup
    Config: configs/background_mixup/hand-object_r18_mixup-k_visor.py
  - Name: hand-object_r18_mixup_visor
    In Collection: Background Mixup
    Config: configs/background_mixup/hand-object_r18_mixup_visor.py
  - Name: retinanet_r50_fpn_1x_bgmix_surgery
    In Collection: Background Mixup
    Config: configs/background_mixup/retinanet_r50_fpn_1x_bgmix_surgery.py
  - Name: rtmdet_tiny_300e_bgmix_surgery
    In Collection: Background Mixup
    Config: configs/background_mixup/rtmdet_tiny_300e_bgmix_surgery.py
  - Name: shan_r101_c4_bgmix_100doh
    In Collection: Background Mixup
    Config: configs/background_mixup/shan_r101_c4_bgmix_100doh.py
  - Name: shan_r101_c4_bgmix_lab
    In Collection: Background Mixup
    Config: configs/background_mixup/shan_r101_c4_bgmix_lab.py
  - Name: shan_r101_c4_bgmix_meccano
    In Collection: Background Mixup
    Config: configs/background_mixup/shan_r101_c4_bgmix_meccano.py
