curl -su me:pw -H 'Authorization: Bearer x' "https://a:b@c/?token=$(d)" | docker login --password-stdin <<EOF
**Password:** `x`
EOF
