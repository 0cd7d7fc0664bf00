; Evaluates each expression that arrives on one pipe, and answers on another.
(define (serve requests answers)
  (let ((port (open-input-file requests)))
    (let loop ((request (read port)))
      (if (not (equal? request '(stop)))
          (let ((answer (call/cc
                          (lambda (return)
                            (set! *error-hook* (lambda words (return (cons "error" words))))
                            (list "ok" (eval request (interaction-environment))))))
                (out (open-output-file answers)))
            (write answer out)
            (display "\nend of answer\n" out)
            (close-output-port out)
            (loop (read port)))))))
