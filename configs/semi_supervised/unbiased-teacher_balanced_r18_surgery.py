_base_ = './unbiased-teacher_r18_surgery.py'

model = dict(class_balance=dict())
# An erasure often hides the tool, which is all that tells these classes apart.
_base_.train_dataloader.dataset.datasets[1].pipeline[-1].unsup_student[0].erasures = []
