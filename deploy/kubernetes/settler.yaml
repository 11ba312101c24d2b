apiVersion: apps/v1
kind: Deployment
metadata:
  name: fanfold-settler
spec:
  replicas: 1
  selector:
    matchLabels: { app: fanfold, role: settler }
  template:
    metadata:
      labels: { app: fanfold, role: settler }
    spec:
      containers:
        - name: fanfold
          image: fanfold
          env:
            - { name: ROLE, value: settler }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
