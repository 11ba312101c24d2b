apiVersion: apps/v1
kind: Deployment
metadata:
  name: fanfold-worker
spec:
  selector:
    matchLabels: { app: fanfold, role: worker }
  template:
    metadata:
      labels: { app: fanfold, role: worker }
    spec:
      containers:
        - name: fanfold
          image: fanfold
          env:
            - { name: ROLE, value: worker }
          resources:
            requests: { cpu: '1', memory: 1Gi }
---
# Needs an adapter that serves Prometheus metrics to Kubernetes. Every process reports the whole
# fleet's figures, so the adapter must take their maximum, not their sum:
#   sum(max by (engine) (fanfold_queue_depth))
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fanfold-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: fanfold-worker }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: External
      external:
        metric: { name: fanfold_queue_depth }
        # About what one worker gets through in the longest wait that you accept.
        target: { type: AverageValue, averageValue: '200' }
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600
