---
- name: Refuse to write where the drive is yet to be mounted
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }}: jetson_nvme_device is set, but {{ __jetson.plan.awaited_mount }} is not mounted yet.
      Run the role edgeml.jetson.nvme first, or site.yml with its tag nvme.
  when: __jetson.plan.awaited_mount is not none and not ansible_check_mode
