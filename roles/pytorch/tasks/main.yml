---
- name: Refuse what cannot work
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Refuse to write where the drive is yet to be mounted
  edgeml.jetson._step: {name: pytorch, part: drive}

- name: Set up CUDA on a board that lacks it
  ansible.builtin.include_role:
    name: edgeml.jetson.cuda
  when: lookup('edgeml.jetson._due', 'cuda first')

- name: Build and install
  ansible.builtin.import_tasks: install.yml

- name: Plan again with what the install has shown
  ansible.builtin.include_tasks: again.yml
  when: lookup('edgeml.jetson._due', 'new plan')

- name: Give the swap file the room that the install no longer needs
  become: true
  edgeml.jetson._regrow_swap:
  when: lookup('edgeml.jetson._due', 'more swap')
