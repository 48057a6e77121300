from .hand_object_detector import HandObjectDetector
from .teacher_student import BurnInSoftTeacher, UnbiasedTeacher

__all__ = ['BurnInSoftTeacher', 'HandObjectDetector', 'UnbiasedTeacher']
