apiVersion: v2
name: operator-hub
description: Find, install and watch operators managed by OLM, as an OpenShift console plugin or standalone
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
