import pytest
import torch
from support import cli

from mmhandobj.convert import uma
from mmhandobj.convert.shan import convert_weights
from mmhandobj.models.task_modules import CaffeAnchorGenerator, CaffeBoxCoder


def test_class_rows_move_so_that_the_outputs_mean_the_same():
    rpn = torch.randn(24)
    converted = convert_weights(
        {
            'RCNN_rpn.RPN_cls_score.bias': rpn,
            'RCNN_cls_score.bias': torch.tensor([0.0, 1, 2]),  # background, object, hand
            'RCNN_bbox_pred.bias': torch.arange(3.0).repeat_interleave(4),
            'RCNN_base.6.22.conv3.weight': rpn,
        }
    )
    foreground = rpn.view(2, 12).softmax(0)[1]
    torch.testing.assert_close(converted['rpn_head.rpn_cls.bias'].sigmoid(), foreground)
    assert converted['roi_head.bbox_head.fc_cls.bias'].tolist() == [2, 1, 0]
    assert converted['roi_head.bbox_head.fc_reg.bias'].tolist() == [2] * 4 + [1] * 4
    assert converted['backbone.layer3.22.conv3.weight'] is rpn


def test_anchors_are_rounded_before_they_are_scaled():
    (anchors,) = CaffeAnchorGenerator([16], [0.5, 1, 2], [8, 16]).base_anchors
    sizes = anchors[:, 2:] - anchors[:, :2] + 1
    assert sizes.tolist() == [[184, 96], [368, 192], [128, 128], [256, 256], [88, 176], [176, 352]]
    assert ((anchors[:, 2:] + anchors[:, :2]) == 15).all()


def test_the_coder_counts_the_last_pixel():
    box, deltas = torch.tensor([[10.0, 10, 19, 29]]), torch.tensor([[0.5, 0, 0, 0]])
    assert CaffeBoxCoder().decode(box, deltas, (28, 100)).tolist() == [[15, 10, 25, 27]]


@pytest.mark.parametrize(
    ('content', 'message'),
    [
        (dict(state_dict={}), 'no "model"'),
        (dict(arch='', state_dict={'fc.weight': 1}), 'fc is no layer'),
        (dict(model={}, pooling_mode='pool'), 'only RoIAlign'),
        (dict(model={'fc.weight': torch.ones(1)}), 'fc.weight is no weight'),
        (dict(model={'RCNN_cls_score.bias': torch.ones(3)}), 'does not fit'),
    ],
)
def test_other_files_are_refused_and_nothing_is_written(tmp_path, content, message):
    torch.save(content, tmp_path / 'in.pth')
    with pytest.raises(SystemExit, match=message):
        cli('convert', tmp_path / 'in.pth', '--out', tmp_path / 'out.pth')
    assert not (tmp_path / 'out.pth').exists()


@pytest.mark.parametrize(
    ('theirs', 'ours'),
    [
        ('layer3.22.bn2', 'backbone.net.layer3.22.bn2'),
        ('clf_conv', 'decode_head.conv_seg'),
        ('p_ims1d2_outl1_dimred', 'decode_head.levels.3.reduce'),
        ('adapt_stage4_b.0.2_conv_relu_varout_dimred', 'decode_head.levels.0.input_units.1.conv2'),
        ('adapt_stage2_b2_joint_varout_dimred', 'decode_head.levels.2.fuse_own'),
        ('mflow_conv_g3_pool.0.4_outvar_dimred', 'decode_head.levels.1.pooling.convs.3'),
        ('mflow_conv_g1_b.0.3_conv', 'decode_head.levels.3.output_units.2.conv1'),
        ('mflow_conv_g1_b3_joint_varout_dimred', 'decode_head.levels.2.fuse_deeper'),
    ],
)
def test_the_uma_authors_layers_are_renamed(theirs, ours):
    assert uma.convert_weights({f'{theirs}.weight': 1}) == {f'{ours}.weight': 1}
