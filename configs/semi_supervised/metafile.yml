Collections:
  - Name: Teacher-student detection
    Paper:
      Title: Background Mixup Data Augmentation for Hand and Object-in-Contact Detection
    README: configs/semi_supervised/README.md
Models:
  - Name: distilled_bgmix_mobilenetv3_wild
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/distilled_bgmix_mobilenetv3_wild.py
  - Name: distilled_mixup_mobilenetv3_wild
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/distilled_mixup_mobilenetv3_wild.py
  - Name: distilled_mobilenetv3_wild
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/distilled_mobilenetv3_wild.py
  - Name: self-trained_dinov2-s_wild
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/self-trained_dinov2-s_wild.py
  - Name: soft-teacher_bgmix_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/soft-teacher_bgmix_r18_surgery.py
  - Name: supervised_mobilenetv3_wild
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/supervised_mobilenetv3_wild.py
  - Name: supervised_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/supervised_r18_surgery.py
  - Name: teacher_dinov2-s_wild
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/teacher_dinov2-s_wild.py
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
  - Name: unbiased-teacher_mobilenetv3_wild
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_mobilenetv3_wild.py
  - Name: unbiased-teacher_r18_surgery
    In Collection: Teacher-student detection
    Config: configs/semi_supervised/unbiased-teacher_r18_surgery.py
