---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Set up Docker, its data and its images
  become: true
  edgeml.jetson._step: {name: docker}

- name: Catch up with the new group
  ansible.builtin.include_tasks: login.yml
  when: lookup('edgeml.jetson._due', 'login for docker')
