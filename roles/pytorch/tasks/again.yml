---
# The prebuilt torchvision does not work, or a dependency needs a GPU package.
- name: Plan again
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Set up the CUDA that the new plan needs
  ansible.builtin.include_role:
    name: edgeml.jetson.cuda
  when: lookup('edgeml.jetson._due', 'more cuda')

- name: Build and install
  ansible.builtin.import_tasks: install.yml

- name: Plan once more with what that has shown
  ansible.builtin.include_tasks: again.yml
  when: lookup('edgeml.jetson._due', 'new plan')
