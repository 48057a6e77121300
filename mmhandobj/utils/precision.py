"""Which reduced precision the hardware runs natively."""

import functools

import torch


@functools.cache
def cpu_has_bf16() -> bool:
    """Whether bf16 is faster than fp32 here. Where it is emulated, it is several times slower."""
    # Older torch lacks the probe, and its bf16 kernels are not worth having.
    probe = getattr(torch.cpu, '_is_avx512_bf16_supported', None)
    return probe is not None and probe()


def fast_dtype(device: torch.device) -> torch.dtype:
    """fp16 on CUDA and bf16 on CPUs that have it; fp32 elsewhere."""
    if device.type == 'cuda':
        return torch.float16
    return torch.bfloat16 if device.type == 'cpu' and cpu_has_bf16() else torch.float32


def fast_precision(device: torch.device, enabled: bool = True) -> torch.autocast:
    """An autocast context for `fast_dtype`. It does nothing where that is fp32."""
    if fast_dtype(device) == torch.float32:
        return torch.autocast('cpu', enabled=False)
    return torch.autocast(device.type, fast_dtype(device), enabled)
