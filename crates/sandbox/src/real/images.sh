#!/usr/bin/env bash
# images.sh BUSYBOX: prints the real nodes' images, as `docker save` would. No image can be pulled there.
set -euo pipefail

mkdir -p images/{bare,full/bin,full/tmp}
cd images
cp "$1" bare/sleep
cp "$1" full/bin/busybox
for applet in $("$1" --list); do [ -e "full/bin/$applet" ] || ln -s busybox "full/bin/$applet"; done
for layer in bare full; do tar -cf $layer.tar -C $layer .; done

# image NAME TAG LAYER COMMAND_AS_JSON: writes its configuration, and prints its entry in the manifest.
image() {
  cat >"$1-$2.json" <<END
{ "os": "linux", "architecture": "$(dpkg --print-architecture)", "config": { "Env": ["PATH=/bin"], "Cmd": $4 },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$(sha256sum <"$3.tar" | cut -d ' ' -f 1)"] } }
END
  echo "{ \"Config\": \"$1-$2.json\", \"RepoTags\": [\"sandbox.test/$1:$2\"], \"Layers\": [\"$3.tar\"] }"
}

entries=$(
  image pause 1 bare '["/sleep", "2147483647"]'
  image busybox 1 full '["sleep", "2147483647"]'
  for version in 1 2 3; do
    image web $version full "[\"sh\", \"-c\", \"trap exit TERM; echo version $version | tee /tmp/index.html; httpd -f -v -p 80 -h /tmp & wait\"]"
  done
)
echo "[$(paste -s -d , <<<"$entries")]" >manifest.json
tar -c -- *.json *.tar
