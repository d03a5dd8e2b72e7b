apiVersion: v2
name: rollcall
description: A browser console for operators who run DaemonSets
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
