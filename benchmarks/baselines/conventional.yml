---
# The same job from built-in modules. It is given origin, torch, torchvision and pip, and the pair's versions.
- name: Install PyTorch on Jetsons
  hosts: all
  gather_facts: true
  gather_subset: [min]
  vars:
    venv: /opt/pytorch
    cuda_home: /usr/local/cuda-11.4
    packages: [python3-venv, python3-distutils, libopenblas0]
  tasks:
    - name: Read the L4T release
      ansible.builtin.slurp:
        src: /etc/nv_tegra_release
      register: release

    - name: Refuse another JetPack
      ansible.builtin.assert:
        that: "'R35' in release.content | b64decode"
        quiet: true

    # The module apt needs python3-apt, which the simulated boards lack. This is the quicker of the two.
    - name: Look for the apt packages
      ansible.builtin.command:
        argv: "{{ ['dpkg-query', '--status'] + packages }}"
      register: installed
      changed_when: false
      failed_when: false

    - name: Install the apt packages # noqa: command-instead-of-module
      become: true
      ansible.builtin.shell: apt-get update && apt-get install --yes --no-install-recommends {{ packages | join(' ') }}
      changed_when: true
      when: installed.rc != 0

    - name: Give the user the GPU
      become: true
      ansible.builtin.user:
        name: "{{ ansible_facts.user_id }}"
        groups: [video, render]
        append: true

    - name: Set the variables for logins
      become: true
      ansible.builtin.copy:
        dest: /etc/profile.d/pytorch.sh
        mode: "0644"
        content: |
          export CUDA_HOME={{ cuda_home }} OPENBLAS_CORETYPE=CORTEXA57 TORCH_CUDA_ARCH_LIST=7.2
          export PATH={{ venv }}/bin:$CUDA_HOME/bin:$PATH

    - name: Set the variables for services
      become: true
      ansible.builtin.copy:
        dest: /etc/pytorch.env
        mode: "0644"
        content: |
          CUDA_HOME={{ cuda_home }}
          OPENBLAS_CORETYPE=CORTEXA57

    - name: Register the toolkit's libraries
      become: true
      ansible.builtin.copy:
        dest: /etc/ld.so.conf.d/000-cuda.conf
        mode: "0644"
        content: "{{ cuda_home }}/lib64\n"
      notify: Refresh the library cache

    - name: Make the environment's folder
      become: true
      ansible.builtin.file:
        path: "{{ venv }}"
        state: directory
        owner: "{{ ansible_facts.user_id }}"
        mode: "0755"

    - name: Make the environment, with pip
      ansible.builtin.shell:
        cmd: >-
          /usr/bin/python3 -m venv --without-pip --system-site-packages {{ venv }}
          && /usr/bin/python3 -c 'import sys, urllib.request; urllib.request.urlretrieve(*sys.argv[1:])' {{ origin }}/{{ pip }} /tmp/{{ pip }}
          && {{ venv }}/bin/python /tmp/{{ pip }}/pip install /tmp/{{ pip }} packaging
        creates: "{{ venv }}/bin/pip"

    - name: Install the pair
      vars:
        ansible_python_interpreter: "{{ venv }}/bin/python" # The module needs packaging.
      ansible.builtin.pip:
        name: ["torch=={{ torch_version }}", "torchvision=={{ torchvision_version }}", numpy<1.24, pillow<10]
        virtualenv: "{{ venv }}"
        extra_args: --no-cache-dir --disable-pip-version-check

    - name: Pin the pair
      ansible.builtin.copy:
        dest: "{{ venv }}/constraints.txt"
        mode: "0644"
        content: "torch=={{ torch_version }}\ntorchvision=={{ torchvision_version }}\nnumpy<1.24\n"

    - name: Make pip heed the pins
      ansible.builtin.copy:
        dest: "{{ venv }}/pip.conf"
        mode: "0644"
        content: "[global]\nconstraint = {{ venv }}/constraints.txt\n"

    - name: Check that it computes
      ansible.builtin.command: "{{ venv }}/bin/python /srv/check.py"
      changed_when: false
      tags: [verify]

  handlers:
    - name: Refresh the library cache
      become: true
      ansible.builtin.command: ldconfig
      changed_when: true
