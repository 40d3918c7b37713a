---
# The variables that the playbooks read, in the form of a role's argument specs.
argument_specs:
  main:
    options:
      jetson_hosts:
        type: raw
        description: >-
          The hosts that the playbooks target. Matching none is an error. Set it with C(-e) or in the C(vars) of an import:
          Ansible reads it before the inventory's variables. Unset means the group C(jetsons), else C(all).
      jetson_serial:
        type: raw
        description: >-
          Boards per batch, such as C(5) or C(20%). A failed board stops the later batches of C(site.yml) and C(rollback.yml); C(verify.yml) stops
          only when a whole batch fails. Set it as you do C(jetson_hosts). Unset means all at once.
      jetson_rollback_earlier:
        type: bool
        default: false
        description: >-
          Lets C(rollback.yml) use each board's own restore point, even where the last upgrade failed, never arrived or
          is undone already.
