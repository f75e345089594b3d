# Sourced from the repository root. Puts uv, a C compiler, Chromium, Mosquitto, coturn, eSpeak NG, Tesseract, OBS,
# Xvfb, iproute2 and MediaMTX on the PATH. Those that are missing are installed.
export PATH="$PATH:$PWD/.tools/uv/bin:$PWD/.tools/mediamtx/bin:/usr/sbin"

if ! command -v uv >/dev/null; then
    python3 -m venv .tools/uv
    .tools/uv/bin/pip install --quiet uv
fi
if ! hash cc chromium espeak-ng ip mosquitto obs openssl tesseract turnserver Xvfb 2>/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        chromium coturn espeak-ng gcc iproute2 libc6-dev libgl1-mesa-dri mosquitto obs-plugins obs-studio openssl tesseract-ocr xvfb
fi
if ! command -v mediamtx >/dev/null; then
    conda=$(command -v micromamba || command -v conda) || {
        echo "the tests need mediamtx on the PATH, or micromamba or conda to install it" >&2
        exit 1
    }
    "$conda" create --yes --quiet --prefix "$PWD/.tools/mediamtx" --override-channels --channel conda-forge mediamtx
fi
