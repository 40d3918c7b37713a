#!/bin/sh
# The forum's steps, run on the board by its owner: forum.sh ORIGIN TORCH TORCHVISION PIP
set -eu
origin=$1 torch=$2 torchvision=$3 pip=$4
venv=$HOME/pytorch

sudo apt-get update
sudo apt-get install --yes --no-install-recommends python3-venv python3-distutils libopenblas0
sudo usermod --append --groups video,render "$USER"
cat >> ~/.bashrc <<END
export CUDA_HOME=/usr/local/cuda-11.4
export PATH=$venv/bin:\$CUDA_HOME/bin:\$PATH LD_LIBRARY_PATH=\$CUDA_HOME/lib64 OPENBLAS_CORETYPE=CORTEXA57
END

# The simulated boards have neither ensurepip nor wget.
python3 -m venv --without-pip --system-site-packages "$venv"
python3 -c 'import sys, urllib.request; urllib.request.urlretrieve(*sys.argv[1:])' "$origin/$pip" "/tmp/$pip"
"$venv/bin/python" "/tmp/$pip/pip" install --no-index "/tmp/$pip"
"$venv/bin/pip" install --no-cache-dir "$origin/$torch" "$origin/$torchvision" 'numpy<1.24' 'pillow<10'
"$venv/bin/python" /srv/check.py
