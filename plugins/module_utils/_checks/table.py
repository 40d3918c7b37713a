"""The checks in the order they run, and the function that runs one under the Python that is being checked."""

import importlib
import warnings
from typing import Any, Callable, Dict, List, NamedTuple, Tuple

from .arithmetic import convolution, fp16_convolution, functions, linalg, matmul, numpy, training, upsampling
from .build import OPENBLAS_NAN, import_torch, magma, openblas, openblas_is_faulty, start_gpu
from .memory import cuda_packages_from_pip, release_page_cache
from .tools import MAX_TEXT, Bench, Verdict, WrongNumbers, error_text
from .vision import image_decoding, import_torchvision, mobilenet, nms

TORCH, VISION, GPU = "import_torch", "import_torchvision", "start_gpu"
IMPORT_FIRST, RELEASE_CACHE = "import_first", "release_cache"  # Steps that are not checks.


class Check(NamedTuple):
    function: Callable[[Bench], None]
    device: str = "cpu"
    needs: Tuple[str, ...] = (TORCH,)  # Checks that prepare the process for this one.
    after_imports: bool = False


def _on(suffix: str, device: str, *needs: str) -> Dict[str, Check]:
    # The NaN probe, matmul and then convolution, comes before any other arithmetic.
    plain = (matmul, convolution, functions, fp16_convolution, upsampling, linalg, training, numpy)
    return {
        **{f"{each.__name__}_{suffix}": Check(each, device, needs) for each in plain},
        VISION: Check(import_torchvision),
        **{f"{each.__name__}_{suffix}": Check(each, device, (*needs, VISION)) for each in (nms, mobilenet)},
    }


CHECKS = {
    TORCH: Check(import_torch, needs=()),
    "openblas": Check(openblas),
    **_on("cpu", "cpu", TORCH),
    "image_decoding": Check(image_decoding, needs=(TORCH, VISION)),
    GPU: Check(start_gpu, "cuda"),
    **_on("gpu", "cuda", TORCH, GPU),
    "magma": Check(magma),
    "training_after_imports_cpu": Check(training, after_imports=True),
    "training_after_imports_gpu": Check(training, "cuda", (TORCH, GPU), after_imports=True),
}


def _attempt(name: str, facts: Dict[str, Any], modules: List[str]) -> None:
    if name == IMPORT_FIRST:
        for module in modules:
            importlib.import_module(module)
        return
    if name == RELEASE_CACHE:
        release_page_cache(facts)
        return
    check = CHECKS[name]
    try:
        check.function(Bench(check.device, facts))
    except WrongNumbers as wrong:
        if wrong.has_nan and check.device == "cpu" and openblas_is_faulty(facts):
            wrong.known_failure = wrong.known_failure or OPENBLAS_NAN
        wrong.known_failure = wrong.known_failure or "wrong-numbers"
        raise


def run_check(name: str, facts: Dict[str, Any], modules: List[str]) -> Dict[str, Any]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            _attempt(name, facts, modules)
            return {"status": "passed", "reason": None, "known_failure": None, "facts": facts}
        except Verdict as raised:
            verdict = raised
        except BaseException as error:
            verdict = Verdict("failed", error_text(error))
    # The cause is often in a warning, such as that the driver is too old.
    said = [f"UserWarning: {each.message}" for each in caught if each.category is UserWarning]
    notes = "\n".join(sorted({text for text in said if "deprecated" not in text}))[:MAX_TEXT]
    reason = f"{verdict.reason}\n{notes}".strip()
    if "CUBLAS_STATUS" in reason and cuda_packages_from_pip():
        reason += f"\nCUDA libraries from pip are installed: {', '.join(cuda_packages_from_pip())}"
    return {"status": verdict.status, "reason": reason, "known_failure": verdict.known_failure, "facts": facts}
