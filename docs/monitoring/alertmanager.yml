route:
  receiver: team
  group_by: [alertname, project]
  group_wait: 30s
  group_interval: 5m
  routes:
    - matchers: ['alertname="KappawatchAlertMuted"']
      receiver: nobody

# An alert that is acknowledged or silenced in kappawatch stays open here, and is not repeated.
inhibit_rules:
  - source_matchers: ['alertname="KappawatchAlertMuted"']
    target_matchers: ['alertname="KappawatchAlert"']
    equal: [job, alert_id]

receivers:
  - name: nobody
  - name: team
    webhook_configs: [{url: "http://127.0.0.1:9000/alerts", send_resolved: true}]
