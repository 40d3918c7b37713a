---
# Written by "make generate".
argument_specs:
  main:
    short_description: Set the power mode, the clocks, the fan and the desktop
    options:
      jetson_power_mode:
        type: raw
        description: The name of a L(power mode,docs/power.md#the-mode), or C(max) for the fastest. Unset means as it is.
      jetson_power_clocks:
        type: raw
        description: C(true) holds the clocks at the mode's highest, from every boot. C(false) takes that back. Unset means
          as they are.
      jetson_power_fan:
        type: raw
        description: A fan profile, such as C(cool). C(default) goes back to the one from before. Unset means as it is.
      jetson_power_desktop:
        type: raw
        description: C(false) boots without the desktop, and C(true) with it. Unset means as it is.
      jetson_reboot:
        type: bool
        default: false
        description: Allow L(one reboot,docs/power.md#a-mode-that-needs-a-reboot), where a power mode needs it.
