# 150 of the `wild` frames with their labels, and the other 2,853 without.
_base_ = './wild.py'

labelled = dict(_base_.wild, ann_file='train.json', share=dict(percent=5, seed=0))
unlabelled = dict(labelled, share=dict(labelled['share'], labelled=False))
test_evaluator = dict(_delete_=True, type='HandObjectMetric')
