from .affinity_detector import AffinityDetector
from .hand_object_detector import HandObjectDetector
from .teacher_student import BurnInSoftTeacher, UnbiasedTeacher

__all__ = ['AffinityDetector', 'BurnInSoftTeacher', 'HandObjectDetector', 'UnbiasedTeacher']
