---
# Written by "make generate".
argument_specs:
  main:
    short_description: Prove that PyTorch computes, and name the cause when it does not
    options:
      jetson_report_dir:
        type: str
        default: ./jetson-reports
        description: Where the controller writes L(the report,docs/report.md).
      jetson_user:
        type: str
        description: Owns the environment, gets the GPU's groups, and is who the checks run as. It must exist. Naming another
          user hands over an environment that the collection made. Unset means the SSH user.
      jetson_soc:
        type: str
        description: The chip that L(an image,docs/images.md) is built for, such as C(tegra234) or C(orin). Unset means that
          it is detected.
      jetson_pytorch_venv:
        type: str
        default: /opt/jetson/pytorch
        description: The environment, new or your own. C(~) is the home of C(jetson_user). A new one directly under C(/opt/jetson)
          is a link into the data folder.
      jetson_verify_packages:
        type: raw
        default: []
        description: Import names that must import, besides torch's. By default, an extra package that does not import is
          only reported. Empty means what was installed.
      jetson_verify_require_gpu:
        type: bool
        default: true
        description: With C(false), a GPU check that does not pass fails no board. That suits image builds and CI.
      jetson_verify_python:
        type: str
        description: The interpreter or environment to check. Unset means that it is L(found,docs/checks.md#what-is-checked-and-as-whom).
      jetson_verify_service:
        type: str
        description: A systemd service, whose user, variables and Python are then checked.
      jetson_verify_checks:
        type: raw
        default: []
        description: Names of L(torch's checks,docs/checks.md#torch_check) to run. The imports, the board's checks and a first
          use of the GPU always run. Empty means all.
      jetson_verify_import_first:
        type: raw
        default: []
        description: Modules that your program imports before it trains, such as C(pycuda.driver). Training is then checked
          a second time, after them.
      jetson_verify_command:
        type: raw
        description: L(Your own test,docs/checks.md#your-application), run as the user in the environment. If it passed before
          a change and fails after it, the change is undone.
      jetson_verify_timeout:
        type: raw
        default: 600
        description: Seconds for each import and each check.
