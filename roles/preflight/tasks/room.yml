---
- name: Make sure of the Python dependencies
  become: true
  edgeml.jetson._dependencies:
  register: __jetson

- name: Simulate the apt installs
  become: true
  edgeml.jetson.apt_packages:
    names: "{{ __jetson.plan.cuda.apt + __jetson.plan.apt + __jetson.plan.build_apt }}"
    optional: "{{ __jetson.plan.cuda.optional_apt }}"
    lock_timeout: "{{ __jetson.plan.apt_lock_timeout }}"
  check_mode: true
  diff: false
  changed_when: false
  register: __jetson_apt
  when: __jetson.apt is none

- name: Add up the space
  become: true
  edgeml.jetson._budget:
  register: __jetson
