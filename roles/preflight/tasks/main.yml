---
- name: Get the plan
  become: true
  ansible.builtin.import_tasks: plan.yml
  vars:
    __jetson_look_again: true

- name: Recover from a run that was cut off
  ansible.builtin.include_tasks: recover.yml
  when: __jetson.plan.venv.is_unsettled and not ansible_check_mode

- name: Look for reasons to refuse
  ansible.builtin.include_tasks: checks.yml
  when: not __jetson.cleared
