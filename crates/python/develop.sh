# Source this from its folder. It installs the package, and the tools that check it, into .venv,
# and activates that.

apt_install() {
    local sudo
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo apt-get install -y -qq --no-install-recommends "$@"
}

python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
[ -x .venv/bin/pip ] || python3 -m venv .venv
source .venv/bin/activate

pip install --quiet --no-compile --requirement requirements-dev.txt
# An isolated build would have a new interpreter path each time, and so compile PyO3 afresh.
pip install --quiet --no-build-isolation --no-deps --force-reinstall .
