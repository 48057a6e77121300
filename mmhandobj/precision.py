"""Which reduced precision the hardware runs natively."""

import functools

import torch


@functools.cache
def cpu_has_bf16() -> bool:
    """Whether bf16 is faster than fp32 here. Where it is emulated, it is several times slower."""
    # Older torch lacks the probe, and its bf16 kernels are not worth having.
    probe = getattr(torch.cpu, '_is_avx512_bf16_supported', None)
    return probe is not None and probe()


def fast_precision(device: torch.device, enabled: bool = True) -> torch.autocast:
    """Autocast to fp16 on CUDA and to bf16 on CPUs that have it; fp32 elsewhere."""
    if device.type == 'cuda':
        return torch.autocast('cuda', torch.float16, enabled)
    return torch.autocast('cpu', torch.bfloat16, enabled and cpu_has_bf16())
