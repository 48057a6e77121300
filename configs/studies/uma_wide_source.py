seeds = [0, 1]
columns = {'IoU': 'hand/IoU', 'F1': 'hand/F1'}
rows = [dict(name='Trained on wild', config='configs/bayesian/light_dinov2-s_wild.py')]
