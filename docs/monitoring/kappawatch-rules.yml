# The parts with ALERTS keep an alert firing while kappawatch cannot be scraped. It would otherwise look resolved.
groups:
  - name: kappawatch
    rules:
      # Acknowledged or silenced in kappawatch. It tells nobody: alertmanager.yml uses it to inhibit the alert below.
      # It comes first, so that it starts and ends before that one does.
      - alert: KappawatchAlertMuted
        expr: |
          max by (job, project, alert_id) (
            kappawatch_alert_info{state!="firing"}
            or (ALERTS{alertname="KappawatchAlertMuted"} and on (job) max by (job) (up) == 0)
          )

      - alert: KappawatchAlert
        expr: |
          max by (job, project, alert_id, question, kind) (
            kappawatch_alert
            or (ALERTS{alertname="KappawatchAlert"} and on (job) max by (job) (up) == 0)
          )
        annotations:
          summary: >-
            Open {{ $labels.kind }} alert in {{ $labels.project }}
            {{- with $labels.question }}, question {{ . }}{{ end }}
            {{- with printf "kappawatch_alert_info{job=%q,alert_id=%q}" $labels.job $labels.alert_id | query }}
            {{- with first . | label "subject" }}: {{ . }}{{ end }}{{ end }}
          url: >-
            {{ with printf "kappawatch_alert_info{job=%q,alert_id=%q}" $labels.job $labels.alert_id | query }}
            {{- first . | label "url" }}{{ end }}

      - alert: KappawatchDown
        expr: up{job=~"kappawatch.*"} == 0 or absent(up{job=~"kappawatch.*"})
        for: 2m
        annotations:
          summary: kappawatch cannot be scraped, so no alert of its own opens or resolves here.

      - alert: KappawatchOverdue
        expr: max by (job, project) (kappawatch_overdue) == 1
        annotations:
          summary: The scores of {{ $labels.project }} are not being updated.

      - alert: KappawatchCannotNotify
        expr: max by (job, project) (kappawatch_outbox_wait_seconds) > 3600
        annotations:
          summary: A message about {{ $labels.project }} has waited over an hour for its channel.
