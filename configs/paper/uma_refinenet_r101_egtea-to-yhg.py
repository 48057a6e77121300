_base_ = '../uma/uma_refinenet_r101_utg-to-yhg.py'

load_from = 'work_dirs/refinenet_r101_20e_egtea/epoch_20.pth'
