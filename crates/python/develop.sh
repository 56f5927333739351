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

# The downloads go on while Rust compiles.
rm -rf target/wheel
pip install --quiet --constraint requirements-dev.txt maturin
pip install --quiet --no-compile --requirement requirements-dev.txt &
maturin build --quiet --release --out target/wheel
wait $!
pip install --quiet --no-deps --force-reinstall target/wheel/*.whl
