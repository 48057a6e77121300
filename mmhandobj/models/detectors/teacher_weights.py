from typing import Any


class LoadsTeacherWeights:
    """Lets a plain detector load a teacher-student checkpoint, of which it takes the teacher.

    A checkpoint from before the end of the burn-in has no teacher yet, and gives its student.
    """

    def _load_from_state_dict(self, state_dict: dict, prefix: str, *args: Any) -> None:
        if not prefix and any(name.startswith('teacher.') for name in state_dict):
            role = 'teacher.' if state_dict.get('has_teacher', True) else 'student.'
            weights = {k.removeprefix(role): v for k, v in state_dict.items() if k.startswith(role)}
            state_dict.clear()
            state_dict.update(weights)
        super()._load_from_state_dict(state_dict, prefix, *args)  # type: ignore[misc]
