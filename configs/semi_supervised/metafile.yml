Collections:
  - Name: Teacher-student detection
    Paper:
      Title: Background Mixup Data Augmentation for Hand and Object-in-Contact Detection
    README: configs/semi_supervised/README.md
Models:
  - Name: soft-teacher_bgmix_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/soft-teacher_bgmix_r18_surgery.py
  - Name: supervised_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/supervised_r18_surgery.py
  - Name: unbiased-teacher_bgmix_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_bgmix_r18_surgery.py
  - Name: unbiased-teacher_bgmix_r50_fpn_100doh
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_bgmix_r50_fpn_100doh.py
  - Name: unbiased-teacher_bgmix_r50_fpn_lab
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_bgmix_r50_fpn_lab.py
  - Name: unbiased-teacher_bgmix_r50_fpn_meccano
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_bgmix_r50_fpn_meccano.py
  - Name: unbiased-teacher_mixup-k_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_mixup-k_r18_surgery.py
  - Name: unbiased-teacher_mixup_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_mixup_r18_surgery.py
  - Name: unbiased-teacher_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_r18_surgery.py
