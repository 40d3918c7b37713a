"""Jetson chips and modules. From NVIDIA's device trees, jetson-gpio, jetson_stats and meta-tegra."""

COMPUTE_CAPABILITIES = {"tegra210": "5.3", "tegra186": "6.2", "tegra194": "7.2", "tegra234": "8.7", "tegra264": "11.0"}
GENERATIONS = {
    "5.3": "Maxwell",
    "6.2": "Pascal",
    "7.2": "Volta",
    "8.7": "Ampere",
    "10.1": "Blackwell",
    "11.0": "Blackwell",
}
SOC_ALIASES = {"tegra23x": "tegra234", "tegra26x": "tegra264"}
CHIP_IDS = {0x21: "tegra210", 0x18: "tegra186", 0x19: "tegra194", 0x23: "tegra234", 0x26: "tegra264"}

# Module part number: its SoC, and its name where the SKU is not known. Carrier boards have other numbers.
FAMILIES = {
    "2180": ("tegra210", "Jetson TX1"),
    "3448": ("tegra210", "Jetson Nano"),
    "3310": ("tegra186", "Jetson TX2"),
    "3489": ("tegra186", "Jetson TX2"),
    "3636": ("tegra186", "Jetson TX2 NX"),
    "2888": ("tegra194", "Jetson AGX Xavier"),
    "3668": ("tegra194", "Jetson Xavier NX"),
    "3701": ("tegra234", "Jetson AGX Orin"),
    "3767": ("tegra234", "Jetson Orin NX or Nano"),
    "3834": ("tegra264", "Jetson AGX Thor"),
}

# The SKUs whose name says more than the family's.
SKUS = {
    "3448-0000": "Jetson Nano 4GB",
    "3448-0002": "Jetson Nano 4GB",
    "3448-0003": "Jetson Nano 2GB",
    "3489-0000": "Jetson TX2i",
    "3489-0888": "Jetson TX2 4GB",
    "2888-0006": "Jetson AGX Xavier 8GB",
    "2888-0008": "Jetson AGX Xavier Industrial",
    "3668-0003": "Jetson Xavier NX 16GB",
    "3701-0002": "IGX Orin",
    "3701-0004": "Jetson AGX Orin 32GB",
    "3701-0005": "Jetson AGX Orin 64GB",
    "3701-0008": "Jetson AGX Orin Industrial",
    "3767-0000": "Jetson Orin NX 16GB",
    "3767-0001": "Jetson Orin NX 8GB",
    "3767-0003": "Jetson Orin Nano 8GB",
    "3767-0004": "Jetson Orin Nano 4GB",
    "3767-0005": "Jetson Orin Nano 8GB",
    "3834-0000": "Jetson AGX Thor T4000",
    "3834-0005": "Jetson Thor (reference platform)",
    "3834-0008": "Jetson AGX Thor T5000",
}

# Older trees give a kit number or a code name in place of the module. The more specific come first.
KIT_NAMES = (
    ("jetson-nano-2gb", "3448-0003"),
    ("p3450-0000", "3448-0000"),
    ("p3450-0002", "3448-0002"),
    ("jetson-cv", "2180-1000"),
    ("p2371-2180", "2180-1000"),
    ("p2771-0888", "3489-0888"),
    ("lightning", "3489-0888"),
    ("storm", "3489-0000"),
    ("p2771-0000", "3310-1000"),
    ("quill", "3310-1000"),
    ("jetson-xavier-industrial", "2888-0008"),
    ("galen-industrial", "2888-0008"),
    ("p2972-0006", "2888-0006"),
    ("p2972-0000", "2888-0001"),
    ("galen", "2888-0001"),
    ("jetson-xavier", "2888-0001"),
)

# The last resort: model strings are renamed between releases, and some are plain wrong.
MODEL_PATTERNS = (
    (r"agx orin industrial", "Jetson AGX Orin Industrial"),
    (r"agx orin", "Jetson AGX Orin"),
    (r"orin nano", "Jetson Orin Nano"),
    (r"orin nx", "Jetson Orin NX"),
    (r"(jetson|agx) thor", "Jetson AGX Thor"),
    (r"xavier nx", "Jetson Xavier NX"),
    (r"^jetson agxi$", "Jetson AGX Xavier Industrial"),
    (r"agx xavier 8gb", "Jetson AGX Xavier 8GB"),
    (r"^jetson agx$|(jetson|agx) xavier", "Jetson AGX Xavier"),
    (r"^lanai|tx2 nx", "Jetson TX2 NX"),
    (r"^storm$", "Jetson TX2i"),
    (r"^lightning$", "Jetson TX2 4GB"),
    (r"^quill$|jetson tx2", "Jetson TX2"),
    (r"jetson tx1", "Jetson TX1"),
    (r"jetson nano 2gb", "Jetson Nano 2GB"),
    (r"jetson nano", "Jetson Nano"),
)

IGX_PATTERN = r"\bigx\b|\bp3740\b"
# Products that have a Tegra, and often L4T too.
LOOK_ALIKE_PATTERN = r"nintendo|\bicosa|nvidia,?\s*(shield|drive)\b|^shield\b|^drive\b|google,|pixel c"
