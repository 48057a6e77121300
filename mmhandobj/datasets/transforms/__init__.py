from .background_mixup import BackgroundMixUp
from .geometric import RandomWarp, ResizeToArea
from .gloves import RandomGloves
from .hand_annotations import LoadHandAnnotations, PackHandInputs
from .instance_warp import RandomInstanceWarp
from .labelled_mixup import LabelledMixUp
from .load_image import LoadUprightImage
from .load_masks import LoadHandMask, LoadPseudoLabel
from .photometric import PhotometricJitter

__all__ = [
    'BackgroundMixUp',
    'LabelledMixUp',
    'LoadHandAnnotations',
    'LoadHandMask',
    'LoadPseudoLabel',
    'LoadUprightImage',
    'PackHandInputs',
    'PhotometricJitter',
    'RandomGloves',
    'RandomInstanceWarp',
    'RandomWarp',
    'ResizeToArea',
]
