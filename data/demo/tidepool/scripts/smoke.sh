#!/bin/sh
# Checks that an environment of Tidepool answers.
curl --fail "https://$1.tidepool.example/health"
