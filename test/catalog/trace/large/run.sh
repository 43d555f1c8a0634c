#!/bin/sh
# Installs the large toolchains, as root on Debian 12 with micromamba, and traces them. Arguments go to vitest.
# They take some gigabytes, so a prefix that TRACE_LARGE names is kept and used again.
set -eu
cd "$(dirname "$0")/../../../.."

if [ -z "${TRACE_LARGE:-}" ]; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  export TRACE_LARGE="$scratch/tools"
fi

debian="strace bubblewrap nix-bin ruby-railties php-codesniffer protobuf-compiler rsync p7zip-full cpio meson lua5.4 ncat
  mksh yash python3-autopep8 bandit pipx trash-cli ansible-core awscli podman podman-compose mariadb-client packer pyflakes3
  plocate sysstat at groovy ghc scala kotlin guile-3.0 racket ocaml-interp ipython3 expect httpie netcat-openbsd twine yapf3
  autoflake rclone ksh93u+m ash dnf rpm pacman-package-manager flatpak"
if ! dpkg -s $debian >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debian >/dev/null
fi

[ -e "$TRACE_LARGE/bin/zed" ] ||
  micromamba create -q -y -p "$TRACE_LARGE" -c conda-forge dotnet-sdk zig gradle sbt bazel dart-sdk kubernetes-client \
    kubernetes-helm kustomize minikube openshift-cli opentofu terragrunt pixi conda mamba micromamba duckdb-cli mongo-tools \
    julia xh goreleaser vault zed
# The package's wrapper would keep Bazel's outputs in the prefix, where users do not have them.
ln -sf bazel-real "$TRACE_LARGE/bin/bazel"

# These are only asked for their version and help. Installed apart, each gets the peers that it wants.
if [ ! -e "$TRACE_LARGE/node/bin/xo" ]; then
  micromamba create -q -y -p "$TRACE_LARGE/node" -c conda-forge nodejs=24
  npm install --global --force --prefix "$TRACE_LARGE/node" --ignore-scripts --no-audit --no-fund aws-cdk@2.1149.0 \
    vercel@60.1.3 vite-node@6.0.0 @typescript/native-preview@7.0.0-dev.20260707.2 standard@17.1.2 xo@5.0.1 astro@7.4.13 \
    nuxt@4.6.4 tsup@9.0.0 rollup@4.70.0 webpack@5.113.0 webpack-cli@7.3.1 @changesets/cli@3.0.3 @vscode/vsce@4.1.1 \
    ovsx@1.3.0 corepack@0.36.0 basedpyright@1.40.1 mongosh@2.12.0
fi

npm install --prefix test/catalog/trace/large --ignore-scripts --no-audit --no-fund
npx vitest run --project trace "$@"
