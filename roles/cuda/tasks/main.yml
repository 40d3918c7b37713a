---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Install a missing toolkit or cuDNN
  become: true
  edgeml.jetson._step: {name: cuda, part: apt}

- name: Set the variables, the loader's path and the GPU groups
  become: true
  edgeml.jetson._step: {name: cuda, part: converge}

- name: Catch up with the new groups
  ansible.builtin.include_tasks: login.yml
  when: lookup('edgeml.jetson._due', 'new login')

# A handler would run after the roles that need them.
- name: Read the facts again
  edgeml.jetson.jetson_facts:
    soc: "{{ jetson_soc | default(omit, true) }}"
  when: lookup('edgeml.jetson._due', 'new facts')
