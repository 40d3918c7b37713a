---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Format or adopt the drive, and mount it
  become: true
  edgeml.jetson.nvme_volume:
    device: "{{ __jetson.plan.nvme.device }}"
    mount: "{{ __jetson.plan.nvme.mount }}"
    erase: "{{ __jetson.plan.nvme.erase or omit }}"
  register: __jetson_nvme
  when: __jetson.plan.nvme.device is not none
