#!/usr/bin/env bash
# Split a version's most inconsistent prototype over REST, and print the new galleries' photos.
#
# Usage: YOURSPROTOP_TOKEN=... examples/split_with_curl.sh http://127.0.0.1:8000 demo
set -euo pipefail
server=$1 version=$2

api() { # METHOD PATH [BODY]
  local answer
  # The token goes through a pipe, since every user of the machine can read a command's arguments.
  answer=$(curl -sS --fail-with-body -H @<(echo "Authorization: Bearer $YOURSPROTOP_TOKEN") \
    -H "Content-Type: application/json" -X "$1" "$server/api/v1$2" -d "${3-}") ||
    { jq -r .detail <<<"$answer" >&2; return 1; }
  echo "$answer"
}

mixed=$(api GET "/versions/$version/prototypes?order=inconsistency&limit=1" | jq '.items[0].id')
session=$(api POST /labeling-sessions "{\"version\": \"$version\", \"prototype\": $mixed}")
id=$(jq -r .id <<<"$session")

# Your own labels go here: ids from the session's patches, each to "A", "B" or "other".
api PUT "/labeling-sessions/$id/labels" "$(jq '{labels: .suggested}' <<<"$session")" >/dev/null

job=$(api POST "/labeling-sessions/$id/split?wait=50" '{"method": "nested"}')
split=$(jq -r '.result.version // error(.error // "Job \(.id) is \(.state).")' <<<"$job")
echo "$split"
jq -r '.result.prototypes | to_entries[] | "\(.key) \(.value)"' <<<"$job" |
  while read -r concept prototype; do
    api GET "/versions/$split/prototypes/$prototype/patches?limit=3" |
      jq -r --arg lead "$concept $prototype" '.items[] | "\($lead) \(.photo)"'
  done
